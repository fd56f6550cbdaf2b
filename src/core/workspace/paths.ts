// Paths of files. They are absolute, and have forward slashes on every system.

export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

export function resolved(folder: string, relative: string): string {
  return relative
    .split('/')
    .reduce((path, step) => (step === '..' ? folderOf(path) : step && step !== '.' ? `${path}/${step}` : path), folder);
}
