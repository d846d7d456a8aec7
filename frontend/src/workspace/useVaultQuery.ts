import { useEffect, useRef, useState } from "react";
import { formatError } from "../components/toast";
import { TaskQueue } from "../lib/taskQueue";
import { onVaultChange } from "./vaultChanges";

export interface QueryResult<T> {
  /** The key that this result is for. It differs from the current key while a newer query is in flight. */
  key?: string;
  value?: T;
  errorMessage?: string;
}

/**
 * Runs `query`, and runs it again when `key` or the vault changes. At most one call is in flight and one is waiting,
 * so typing never builds a backlog. The previous result stays until the next arrives.
 */
export function useVaultQuery<T>(key: string, query: () => Promise<T>): QueryResult<T> {
  const [result, setResult] = useState<QueryResult<T>>({});
  const [queue] = useState(() => new TaskQueue());
  const queryRef = useRef(query);
  useEffect(() => {
    queryRef.current = query;
  });
  useEffect(() => {
    async function runQuery() {
      try {
        setResult({ key, value: await queryRef.current() });
      } catch (error) {
        setResult({ key, errorMessage: formatError(error) });
      }
    }
    const requestQuery = () => queue.enqueueLatest(runQuery);
    requestQuery();
    return onVaultChange(requestQuery);
  }, [key, queue]);
  return result;
}
