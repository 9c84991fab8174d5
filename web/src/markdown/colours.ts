import { common, createLowlight } from "lowlight";

export const colours = createLowlight(common);
