import { useEffect, useState } from "preact/hooks";
import { path, send, withQuery } from "../api/http";
import { type Live, useLive } from "../api/live";
import { Action } from "../kit/Action";
import { bytes } from "../kit/format";
import { Empty, Loaded } from "../kit/Loaded";
import { Time } from "../kit/marks";
import { Scroller, Table } from "../kit/Table";
import { links } from "../shell/links";

interface FileInfo {
  Name: string;
  IsDir: boolean;
  Size: number;
  FileMode: string;
  ModTime: string;
}

const SHOWN_BYTES = 256 << 10;

function fileUrl(verb: string, id: string, segments: string[]): string {
  return withQuery(path`/v1/client/fs/${verb}/${id}`, { path: `/${segments.join("/")}` });
}

function linkTo(id: string, segments: string[]): string {
  return [`${links.allocation(id)}/fs`, ...segments.map(encodeURIComponent)].join("/");
}

export function Files({ id, segments }: { id: string; segments: string[] }) {
  return (
    <>
      <nav class="trail" aria-label="Folders">
        {["allocation", ...segments].map((name, depth) => (
          <a key={depth} href={linkTo(id, segments.slice(0, depth))}>
            {name}
          </a>
        ))}
      </nav>
      <Entry key={segments.join("/")} id={id} segments={segments} />
    </>
  );
}

function Entry({ id, segments }: { id: string; segments: string[] }) {
  return (
    <Loaded live={useLive<FileInfo>(fileUrl("stat", id, segments), { everyMs: 5000 })}>
      {(file) =>
        file.IsDir ? <Folder id={id} segments={segments} /> : <Content id={id} segments={segments} file={file} />
      }
    </Loaded>
  );
}

function Folder({ id, segments }: { id: string; segments: string[] }) {
  return (
    <Loaded live={useLive<FileInfo[]>(fileUrl("ls", id, segments), { everyMs: 5000 })}>
      {(files) => (
        <Table
          label="Files"
          rows={files.toSorted((a, b) => Number(b.IsDir) - Number(a.IsDir) || a.Name.localeCompare(b.Name))}
          rowKey={(file) => file.Name}
          columns={{
            Name: (file) => (
              <a href={linkTo(id, [...segments, file.Name])}>{file.IsDir ? `${file.Name}/` : file.Name}</a>
            ),
            Size: (file) => !file.IsDir && bytes(file.Size),
            Mode: (file) => <code>{file.FileMode}</code>,
            Changed: (file) => <Time at={file.ModTime} />,
          }}
          empty="This folder is empty."
        />
      )}
    </Loaded>
  );
}

function Content({ id, segments, file }: { id: string; segments: string[]; file: FileInfo }) {
  const [content, setContent] = useState<Live<string>>({});
  const url = withQuery(fileUrl("readat", id, segments), { offset: 0, limit: SHOWN_BYTES });
  useEffect(() => {
    send(url)
      .then((response) => response.text())
      .then(
        (data) => setContent({ data }),
        (error) => setContent({ error }),
      );
  }, [url, file.ModTime]);

  const download = async () => {
    // With no type, the browser can only save it, and never shows a task's HTML as a page of this origin.
    const blob = new Blob([await (await send(fileUrl("cat", id, segments))).blob()], {
      type: "application/octet-stream",
    });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: file.Name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  return (
    <>
      <p class="row">
        <Action label="Download" run={download} />
        <small>
          {file.Size > SHOWN_BYTES ? `The first ${bytes(SHOWN_BYTES)} of ${bytes(file.Size)}` : bytes(file.Size)}
        </small>
      </p>
      <Loaded live={content}>
        {(text) =>
          text === "" || text.includes("\0") ? (
            <Empty>{text ? "This file is not text." : "This file is empty."}</Empty>
          ) : (
            <Scroller label={file.Name} class="output">
              {text}
            </Scroller>
          )
        }
      </Loaded>
    </>
  );
}
