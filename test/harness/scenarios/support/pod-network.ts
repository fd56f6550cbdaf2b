/** containerd notices a change to the folder by itself, and does not say when. */
export const RELOAD_MS = 1500;
