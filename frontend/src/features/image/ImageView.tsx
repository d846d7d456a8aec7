import { ImageOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { getImageUrl } from "../../bridge";
import { EmptyState } from "../../components/EmptyState";
import { getBaseName } from "../../lib/paths";
import { onVaultChange } from "../../workspace/vaultChanges";
import "./imageView.css";

/** Displays the image at `path`, and `footer` below it. */
export function ImageView({ path, footer }: { path: string; footer: ReactNode }) {
  // Part of the URL, so that a new value makes the web view read the file again.
  const [version, setVersion] = useState(Date.now);
  const [dimensions, setDimensions] = useState("");
  const [hasFailed, setHasFailed] = useState(false);
  const [isFitted, setIsFitted] = useState(true);
  useEffect(
    () =>
      onVaultChange(({ paths }) => {
        if (!paths.includes(path)) return;
        setVersion(Date.now());
        setDimensions("");
        setHasFailed(false);
      }),
    [path],
  );

  if (hasFailed) {
    return (
      <EmptyState icon={ImageOff} title="This image cannot be shown">
        {getBaseName(path)} is damaged, or has been moved or deleted.
      </EmptyState>
    );
  }
  return (
    <div className={isFitted ? "image-view fitted" : "image-view"}>
      <button
        type="button"
        aria-label={isFitted ? "Show at full size" : "Fit to the window"}
        onClick={() => setIsFitted(!isFitted)}
      >
        <img
          src={`${getImageUrl(path)}&version=${version}`}
          alt={getBaseName(path)}
          draggable={false}
          onLoad={({ currentTarget }) =>
            setDimensions(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
          }
          onError={() => setHasFailed(true)}
        />
      </button>
      <p className="muted">{dimensions}</p>
      {footer}
    </div>
  );
}
