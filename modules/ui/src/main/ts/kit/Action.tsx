import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { reasonOf } from "../api/http";
import { refresh } from "../api/pulse";
import { toast } from "./Toasts";

interface ActionProps {
  label: string;
  /** With this, a dialog asks first, and shows the children. */
  question?: string;
  /** What the dialog's button says, if not the label. */
  confirm?: string;
  tone?: "primary" | "danger";
  /** What to say afterwards. */
  done?: string;
  run(form: Form): Promise<unknown>;
  children?: ComponentChildren;
}

export interface Form {
  text(name: string): string;
  all(name: string): string[];
  has(name: string): boolean;
}

function read(form?: HTMLFormElement): Form {
  const data = new FormData(form);
  return {
    text: (name) => String(data.get(name) ?? ""),
    all: (name) => data.getAll(name).map(String),
    has: (name) => data.has(name),
  };
}

/** A button that changes something in the cluster. */
export function Action({ label, question, confirm = label, tone, done, run, children }: ActionProps) {
  const [open, setOpen] = useState(false);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const perform = async (form?: HTMLFormElement) => {
    setBusy(true);
    try {
      await run(read(form));
      setOpen(false);
      if (done) toast(done);
      refresh();
    } catch (error) {
      if (form) setFailure(reasonOf(error));
      else toast(reasonOf(error), "bad");
    } finally {
      setBusy(false);
    }
  };
  const ask = () => {
    setFailure("");
    setOpen(true);
  };
  return (
    <>
      <button type="button" class={tone} disabled={busy && !open} onClick={() => (question ? ask() : perform())}>
        {label}
      </button>
      {open && question && (
        <Dialog title={question} onClose={() => setOpen(false)}>
          {(close) => (
            <form
              class="stack"
              onSubmit={(event) => {
                event.preventDefault();
                void perform(event.currentTarget);
              }}
            >
              {children}
              {failure && (
                <p class="notice bad" role="alert">
                  {failure}
                </p>
              )}
              <div class="row end">
                <button type="button" onClick={close}>
                  Cancel
                </button>
                <button type="submit" class={tone === "danger" ? "primary danger" : "primary"} disabled={busy}>
                  {confirm}
                </button>
              </div>
            </form>
          )}
        </Dialog>
      )}
    </>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children(close: () => void): ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => opener instanceof HTMLElement && opener.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      {children(() => dialog.current?.close())}
    </dialog>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

export function Check({
  name,
  value,
  checked,
  children,
}: {
  name: string;
  value?: string;
  checked?: boolean;
  children: ComponentChildren;
}) {
  return (
    <label class="check">
      <input type="checkbox" name={name} value={value ?? "on"} defaultChecked={checked} /> {children}
    </label>
  );
}
