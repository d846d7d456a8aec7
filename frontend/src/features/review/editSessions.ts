import type { Version } from "../../bridge";

const sessionGapMs = 5 * 60_000;

const isUserEdit = ({ by, op, action: act }: Version) => by === "user" && op === "modified" && !act;

/** Keeps only the last save of each edit session. `versions` are ordered latest first. */
export function groupVersionsByEditSession(versions: Version[]): Version[] {
  return versions.filter((version, index) => {
    const nextVersion = versions[index - 1];
    return (
      !nextVersion ||
      !isUserEdit(nextVersion) ||
      !isUserEdit(version) ||
      Date.parse(nextVersion.time) - Date.parse(version.time) > sessionGapMs
    );
  });
}
