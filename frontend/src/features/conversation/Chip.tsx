import { FileText, Folder, Hash, Image, Paperclip, Table2, TextSelect, X } from "lucide-react";
import type { Context } from "../../bridge";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModal } from "../../components/modal";
import { getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { countWords } from "../../lib/wordCount";
import { useNoteName } from "./noteNames";

const icons = {
  note: FileText,
  folder: Folder,
  tag: Hash,
  selection: TextSelect,
  image: Image,
  file: Paperclip,
  rows: Table2,
};

function getLabel({ kind, path = "", text = "" }: Context, getName = getDisplayName) {
  if (kind === "selection") return `${formatCount(countWords(text), "word")} of ${getName(path)}`;
  if (kind === "rows") return `${formatCount(text.split("\n").length, "row")} of ${getName(path)}`;
  return kind === "tag" ? path : getName(path);
}

interface ChipProps {
  item: Context;
  /** Resolves `item` to the content that would be sent now. */
  resolveItem?(item: Context): Promise<Context>;
  onRemove?(): void;
}

/** One attachment of a message. A click previews its exact content. */
export function Chip({ item, resolveItem, onRemove }: ChipProps) {
  const Icon = icons[item.kind] ?? Paperclip;
  const label = getLabel(item, useNoteName());
  return (
    <span className="chip">
      <button
        type="button"
        title={`${item.path}: show what is sent`}
        onClick={async () => showAttachmentPreview((await resolveItem?.(item)) ?? item)}
      >
        <Icon />
        <bdi className="truncate">{label}</bdi>
        {item.private && <em>private</em>}
        {item.cut && <em>cut</em>}
      </button>
      {onRemove && (
        <button type="button" aria-label={`Remove ${label}`} onClick={onRemove}>
          <X />
        </button>
      )}
    </span>
  );
}

function showAttachmentPreview(item: Context) {
  const { kind, text, data, media_type, cut: isTruncated } = item;
  showModal(
    <Dialog wide title={getLabel(item)} onClose={closeModal}>
      {kind === "image" && data ? (
        <img className="attachment-preview" src={`data:${media_type};base64,${data}`} alt={item.path} />
      ) : (
        <pre className="attachment-preview" dir="auto">
          {text || (media_type ? `The whole file (${media_type}).` : "It is empty.")}
        </pre>
      )}
      {isTruncated && <p className="error-message">Cut here: the rest is not sent.</p>}
    </Dialog>,
  );
}
