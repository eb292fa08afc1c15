import { remembered } from "../api/store";

/** "light", "dark", or empty for the system's. */
export const theme = remembered("caravan.theme");

export function applyTheme(): void {
  const apply = (chosen: string) => {
    document.documentElement.style.colorScheme = chosen;
  };
  apply(theme.value);
  theme.listen(apply);
}
