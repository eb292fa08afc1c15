import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, path, reasonOf, send, sleep, withQuery } from "../api/http";
import { Scroller } from "../kit/Table";
import { useParams } from "../shell/router";

const TAIL_BYTES = 100_000;
const KEPT_CHARACTERS = 400_000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]/g;

export function Logs({ id, task, picker }: { id: string; task: string; picker: ComponentChildren }) {
  const [params, change] = useParams();
  const type = params.type === "stderr" ? "stderr" : "stdout";
  const { text, trouble } = useFollowed(
    withQuery(path`/v1/client/fs/logs/${id}`, {
      task,
      type,
      follow: true,
      plain: true,
      origin: "end",
      offset: TAIL_BYTES,
    }),
  );
  const area = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  useLayoutEffect(() => {
    if (following) area.current?.scrollTo({ top: area.current.scrollHeight });
  }, [text, following]);
  return (
    <>
      <div class="row">
        {picker}
        {["stdout", "stderr"].map((name) => (
          <button key={name} type="button" aria-pressed={name === type} onClick={() => change({ type: name })}>
            {name}
          </button>
        ))}
        {following ? (
          <small>Following</small>
        ) : (
          <button type="button" onClick={() => setFollowing(true)}>
            Jump to the end
          </button>
        )}
      </div>
      {trouble && (
        <p class="notice warn" role="status">
          {trouble}
        </p>
      )}
      <Scroller
        label={`${type} of ${task}`}
        class="output"
        area={area}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setFollowing(scrollHeight - scrollTop - clientHeight < 24)
        }
      >
        {text ? text.replace(TERMINAL_CODES, "") : <em>Nothing has been written to {type}.</em>}
      </Scroller>
    </>
  );
}

/** The end of a log as it grows. A stream that breaks starts again from the tail. */
function useFollowed(url: string): { text: string; trouble: string } {
  const [text, setText] = useState("");
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    const ended = new AbortController();
    const follow = async () => {
      const response = await send(url, { signal: ended.signal });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      setTrouble("");
      let all = "";
      for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        all = (all + piece.value).slice(-KEPT_CHARACTERS);
        setText(all);
        await sleep(50); // so that a flood is drawn in large steps
      }
    };
    const keepFollowing = async () => {
      while (!ended.signal.aborted) {
        try {
          return await follow();
        } catch (error) {
          if (ended.signal.aborted) return;
          const isFinal = error instanceof ApiError && error.status === 403;
          setTrouble(isFinal ? reasonOf(error) : `${reasonOf(error)} Trying again…`);
          if (isFinal) return;
          await sleep(2000);
        }
      }
    };
    setText("");
    void keepFollowing();
    return () => ended.abort();
  }, [url]);
  return { text, trouble };
}
