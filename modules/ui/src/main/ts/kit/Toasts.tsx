import { Store, useStore } from "../api/store";

interface Toast {
  id: number;
  text: string;
  tone: "good" | "bad";
}

const toasts = new Store<Toast[]>([]);
let lastId = 0;

/** Good news fades. Bad news stays until it is dismissed. */
export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const id = ++lastId;
  toasts.set([...toasts.value.slice(-3), { id, text, tone }]);
  if (tone === "good") setTimeout(() => dismiss(id), 5000);
}

function dismiss(id: number): void {
  toasts.set(toasts.value.filter((each) => each.id !== id));
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {useStore(toasts).map(({ id, text, tone }) => (
        <p key={id} class={`notice ${tone}`}>
          <span>{text}</span>
          <button type="button" aria-label="Dismiss" onClick={() => dismiss(id)}>
            ×
          </button>
        </p>
      ))}
    </div>
  );
}
