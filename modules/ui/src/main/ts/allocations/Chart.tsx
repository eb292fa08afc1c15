import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Sample } from "./usage";

interface Props {
  title: string;
  samples: Sample[];
  value: "megahertz" | "bytes";
  reserved: string;
  format(value: number): string;
}

const HEIGHT = 130;
const LEAST_SECONDS = 60;

export function Chart({ title, samples, value, reserved, format }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    // A canvas knows no CSS variables, so the element carries the colours, which are read at each drawing.
    const colour = (property: "color" | "outlineColor" | "borderTopColor" | "caretColor") => () =>
      getComputedStyle(element)[property];
    const axis = {
      stroke: colour("color"),
      grid: { stroke: colour("borderTopColor"), width: 1 },
      ticks: { show: false },
    };
    plot.current = new uPlot(
      {
        width: element.clientWidth,
        height: HEIGHT,
        legend: { show: false },
        cursor: { show: false },
        scales: {
          x: { range: (_, first, last) => [Math.min(first, last - LEAST_SECONDS), last] },
          y: { range: (_, __, most) => [0, Math.max(10, most * 1.25)] },
        },
        axes: [
          { ...axis, size: 32, gap: 10, space: 90, values: "{HH}:{mm}:{ss}" },
          { ...axis, size: 72, values: (_, ticks) => ticks.map(format) },
        ],
        series: [{}, { stroke: colour("outlineColor"), fill: colour("caretColor"), width: 2 }],
      },
      [[], []],
      element,
    );
    const resizes = new ResizeObserver(() => plot.current?.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      plot.current?.destroy();
    };
  }, [format]);

  useEffect(
    () => plot.current?.setData([samples.map((sample) => sample.seconds), samples.map((sample) => sample[value])]),
    [samples, value],
  );

  return (
    <figure>
      <figcaption>
        {title} <strong>{format(samples.at(-1)?.[value] ?? 0)}</strong> <small>of {reserved} reserved</small>
      </figcaption>
      <div class="chart" ref={host} aria-hidden="true" />
    </figure>
  );
}
