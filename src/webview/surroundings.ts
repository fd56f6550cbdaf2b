import { createContext } from 'preact';
import type { Surroundings } from '../protocol/panel';

export const SurroundingsContext = createContext<Surroundings>({
  shell: 'posix',
  isReadOnly: true,
});
