import { useEffect, useRef, useState } from "preact/hooks";
import { Terminal as Xterm } from "xterm";
import { fromBase64, inRegion, toBase64, token } from "../api/http";

interface Frame {
  stdout?: { data?: string };
  stderr?: { data?: string };
  exited?: boolean;
  result?: { exit_code?: number };
}

const FONT_PX = 13;
const ROWS = 28;
const KEEP_ALIVE_MS = 10_000;

function columnsIn(element: HTMLElement, font: string): number {
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return 80;
  canvas.font = `${FONT_PX}px ${font}`;
  return Math.max(20, Math.floor((element.clientWidth - 40) / Math.ceil(canvas.measureText("W").width)));
}

export function Terminal({ url }: { url: string }) {
  const host = useRef<HTMLDivElement>(null);
  const [status, setStatus] = useState("Connecting…");

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const font = getComputedStyle(element).fontFamily;
    const screen = new Xterm({
      fontFamily: font,
      fontSize: FONT_PX,
      rows: ROWS,
      cols: columnsIn(element, font),
      screenReaderMode: true,
      theme: { background: "#14120f" },
    });
    screen.open(element);
    // Tab belongs to the shell, so a keyboard needs another way out.
    screen.attachCustomKeyEventHandler((event) => !(event.key === "Tab" && event.shiftKey));

    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + inRegion(url));
    const send = (frame: object) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));
    const sendSize = () => send({ tty_size: { width: screen.cols, height: screen.rows } });
    let outcome = "";
    socket.onopen = () => {
      send({ version: 1, auth_token: token.value });
      sendSize();
      setStatus("Connected. Shift+Tab leaves the terminal.");
      screen.focus();
    };
    socket.onmessage = ({ data }) => {
      const frame: Frame = JSON.parse(data);
      for (const output of [frame.stdout?.data, frame.stderr?.data]) if (output) screen.write(fromBase64(output));
      if (frame.exited) outcome = `The command exited with status ${frame.result?.exit_code ?? 0}.`;
    };
    socket.onclose = ({ reason }) => setStatus(outcome || `The connection was closed. ${reason}`);
    screen.onData((typed) => send({ stdin: { data: toBase64(new TextEncoder().encode(typed)) } }));
    screen.onResize(sendSize);

    const resizes = new ResizeObserver(() => screen.resize(columnsIn(element, font), ROWS));
    resizes.observe(element);
    const keepAlive = setInterval(() => send({}), KEEP_ALIVE_MS);
    return () => {
      clearInterval(keepAlive);
      resizes.disconnect();
      socket.close();
      screen.dispose();
    };
  }, [url]);

  return (
    <>
      <div class="console" ref={host} />
      <small role="status">{status}</small>
    </>
  );
}
