import { create } from 'zustand';
import { setPane } from '../shell/pane-store';

/** The item keys of the tool calls that the inspector shows. */
export const useSelection = create<{ keys: string[] }>(() => ({ keys: [] }));

export function inspect(keys: string[]): void {
  useSelection.setState({ keys });
  setPane('inspector', true);
}
