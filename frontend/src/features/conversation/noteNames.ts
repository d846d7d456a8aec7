// The names of notes in the transcript. A note that shares its name with another is shown with its folder.

import { createContext, use, useMemo } from "react";
import { api } from "../../bridge";
import { getDisplayName } from "../../lib/paths";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { getTargetPath } from "./toolCalls";
import type { Turn } from "./transcript";

export type GetNoteName = (path: string) => string;

export const NoteNameContext = createContext<GetNoteName>(getDisplayName);

export const useNoteName = () => use(NoteNameContext);

const pathsByTurn = new WeakMap<Turn, string>();

/** Returns the paths that `turn` names, one per line. */
function listNamedPaths(turn: Turn) {
  let paths = pathsByTurn.get(turn);
  if (paths === undefined) {
    const attached = turn.prompt?.context?.flatMap(({ kind, path }) => (kind !== "tag" && path) || []) ?? [];
    const called = turn.items.flatMap((item) =>
      item.kind === "call" ? [getTargetPath(item), ...(item.view.hits ?? [])] : [],
    );
    paths = [...attached, ...called].filter(Boolean).join("\n");
    pathsByTurn.set(turn, paths);
  }
  return paths;
}

/** Returns the value of NoteNameContext for `turns`. Its identity changes only when a name does. */
export function useQualifiedNames(turns: Turn[]): GetNoteName {
  const key = turns.map(listNamedPaths).filter(Boolean).join("\n");
  const { value } = useVaultQuery(key, async () => JSON.stringify(key ? await api.QualifyNames(key.split("\n")) : {}));
  return useMemo(() => {
    const names = new Map<string, string>(Object.entries(JSON.parse(value ?? "{}") ?? {}));
    return (path) => names.get(path)?.replace(/\.md$/i, "") ?? getDisplayName(path);
  }, [value]);
}
