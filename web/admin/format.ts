const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en", options).format;

export const count = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const percent = formatter({ style: "percent", maximumFractionDigits: 1 });

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), 4);
  return `${compact(size / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function clock(time: string): string {
  return new Date(time).toLocaleTimeString([], { timeStyle: "medium" });
}

export function moment(time: string): string {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
