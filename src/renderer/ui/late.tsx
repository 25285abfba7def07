import { type ComponentType, type ReactNode, useEffect } from 'react';
import { create } from 'zustand';

/** A component whose code loads when it is first drawn. `lazy` would then hold it back for 300 ms. */
export function late<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const useLoaded = create<{ Part?: ComponentType<Props>; error?: unknown }>(() => ({}));
  return function Late(props: Props): ReactNode {
    const { Part, error } = useLoaded();
    useEffect(() => {
      load().then(
        (module) => useLoaded.setState({ Part: module.default }),
        (reason: unknown) => useLoaded.setState({ error: reason }),
      );
    }, []);
    if (error) throw error;
    return Part && <Part {...props} />;
  };
}
