import { type ComponentType, useEffect, useState } from "react";

/** A component whose code loads on its first render. React.lazy would delay it by a further 300 ms. */
export function createLazyComponent<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let LoadedComponent: ComponentType<Props> | undefined;
  return (props: Props) => {
    const [, forceRender] = useState({});
    useEffect(() => {
      if (LoadedComponent) return;
      load().then(
        (component) => {
          LoadedComponent = component;
          forceRender({});
        },
        (error) =>
          forceRender(() => {
            throw error; // for the enclosing ErrorBoundary
          }),
      );
    }, []);
    return LoadedComponent ? <LoadedComponent {...props} /> : null;
  };
}
