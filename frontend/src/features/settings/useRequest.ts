import { useCallback, useEffect, useState } from "react";
import { formatError } from "../../components/toast";

/** Calls `request` on mount and on each `refetch`. While it is pending, `value` and `errorMessage` are undefined. */
export function useRequest<T>(request: () => Promise<T>) {
  const [result, setResult] = useState<{ value?: T; errorMessage?: string }>({});
  const [initialRequest] = useState(() => request);
  const refetch = useCallback(() => {
    setResult({});
    initialRequest().then(
      (value) => setResult({ value }),
      (error) => setResult({ errorMessage: formatError(error) }),
    );
  }, [initialRequest]);
  useEffect(refetch, [refetch]);
  return { ...result, refetch };
}
