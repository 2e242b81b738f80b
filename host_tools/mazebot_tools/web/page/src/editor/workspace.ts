// The place where blocks are put together.

import * as Blockly from "blockly/core";
import * as English from "blockly/msg/en";
import { defineBlocks, NEW_VARIABLE, TOOLBOX } from "./blocks";
import { type Line, translate } from "./translate";

export class Workspace {
  private readonly blockly: Blockly.WorkspaceSvg;
  private marked = new Map<string, Blockly.BlockSvg>(); // by CSS class

  constructor(
    home: HTMLElement,
    private readonly calls: string[],
    changed: () => void,
  ) {
    Blockly.setLocale(English as unknown as Record<string, string>);
    defineBlocks();
    const blockly = (this.blockly = Blockly.inject(home, {
      toolbox: TOOLBOX,
      renderer: "zelos",
      theme: Blockly.Theme.defineTheme("mazebot", {
        name: "mazebot",
        fontStyle: { family: "system-ui, sans-serif", weight: "600", size: 13 },
      }),
      media: "media/",
      sounds: false,
      trashcan: true,
      comments: false,
      collapse: false,
      maxInstances: { start: 1 },
      grid: { spacing: 32, length: 2, colour: "#8884" },
      move: { scrollbars: true, drag: true, wheel: true },
      zoom: { controls: true, startScale: 0.7, minScale: 0.4, maxScale: 1.4, pinch: true },
    }));
    blockly.registerButtonCallback(NEW_VARIABLE, () =>
      Blockly.Variables.createVariableButtonHandler(blockly),
    );
    blockly.addChangeListener(Blockly.Events.disableOrphans);
    blockly.addChangeListener((event) => {
      if (!event.isUiEvent && !blockly.isDragging()) changed();
    });
    // Escape puts a box's old number back, and Blockly sends no event for that.
    const onKey = ({ key, target }: KeyboardEvent) => {
      const inBox = target instanceof Element && target.matches(".blocklyHtmlInput");
      if (key === "Escape" && inBox) setTimeout(changed);
    };
    addEventListener("keydown", onKey, { capture: true });
    new ResizeObserver(() => Blockly.svgResize(blockly)).observe(home);
  }

  /** Throws if these are not our blocks. */
  load(blocks: object): void {
    Blockly.Events.disable();
    try {
      Blockly.svgResize(this.blockly);
      Blockly.serialization.workspaces.load(blocks, this.blockly);
      const [start] = this.blockly.getBlocksByType("start");
      if (!start) throw new Error("These blocks have no start.");
      start.setDeletable(false);
      const { x, y } = start.getRelativeToSurfaceXY();
      this.blockly.scroll(16 - x * this.blockly.scale, 20 - y * this.blockly.scale);
    } finally {
      Blockly.Events.enable();
      this.blockly.clearUndo();
    }
  }

  save(): object {
    return Blockly.serialization.workspaces.save(this.blockly);
  }

  lines(): Line[] {
    return translate(this.blockly, this.calls);
  }

  /** A word on blocks that do not do what they seem to, if there are any. */
  hint(): string {
    const tops = this.blockly.getTopBlocks().filter((top) => !top.isInsertionMarker());
    if (tops.some(({ type }) => type !== "start")) {
      return "Grey blocks are loose, and do nothing. Drag them until they click into your program.";
    }
    const isEmpty = ({ type, connection }: Blockly.Input) =>
      type === Blockly.inputs.inputTypes.VALUE && !connection?.isConnected();
    const unfinished = this.blockly.getAllBlocks().some(({ inputList }) => inputList.some(isEmpty));
    return unfinished
      ? "A block has an empty slot. Drag a pointed block, such as “wall”, into it."
      : "";
  }

  /** One block at a time has each class. */
  mark(className: "running" | "wrong", id: string | undefined): void {
    const block = id ? this.blockly.getBlockById(id) : null;
    if (block === this.marked.get(className)) return;
    this.marked.get(className)?.removeClass(className);
    this.marked.delete(className);
    if (!block) return;
    block.addClass(className);
    this.marked.set(className, block);
    const { left, top } = block.getBoundingRectangleWithoutChildren();
    this.blockly.scrollBoundsIntoView(new Blockly.utils.Rect(top, top + 50, left, left + 100));
  }
}
