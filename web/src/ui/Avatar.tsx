import {
  BookOpen,
  Bot,
  Briefcase,
  Camera,
  ChartLine,
  Code,
  FlaskConical,
  Folder,
  Gamepad2,
  Globe,
  GraduationCap,
  Heart,
  House,
  Leaf,
  Lightbulb,
  type LucideIcon,
  Music,
  Palette,
  PenLine,
  Plane,
  Scale,
  Star,
  Utensils,
  Wallet,
  Wrench,
} from "lucide-react";
import type { CSSProperties } from "react";
import type { AvatarValue } from "../api/client";

export const ICONS = {
  folder: Folder,
  house: House,
  briefcase: Briefcase,
  book: BookOpen,
  school: GraduationCap,
  code: Code,
  flask: FlaskConical,
  chart: ChartLine,
  pen: PenLine,
  palette: Palette,
  music: Music,
  camera: Camera,
  game: Gamepad2,
  plane: Plane,
  globe: Globe,
  food: Utensils,
  leaf: Leaf,
  heart: Heart,
  wallet: Wallet,
  scale: Scale,
  wrench: Wrench,
  idea: Lightbulb,
  star: Star,
  robot: Bot,
};

type Props = { of: { name: string; avatar?: AvatarValue | null; kind?: string }; large?: boolean };

/** With none chosen, it is the name's first letter, in a colour that follows from the name. */
export function Avatar({ of: { name, avatar, kind }, large }: Props) {
  const letters = Array.from(name.trim());
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  let Icon: LucideIcon | undefined = !avatar && kind === "folder" ? Folder : undefined;
  if (avatar?.kind === "icon") Icon = ICONS[avatar.value as keyof typeof ICONS];
  const text = avatar?.kind === "emoji" ? avatar.value : letters[0]?.toUpperCase();
  return (
    <span className={large ? "avatar large" : "avatar"} style={{ "--own-hue": hue } as CSSProperties} aria-hidden>
      {avatar?.kind === "picture" ? <img src={avatar.value} alt="" /> : Icon ? <Icon /> : <i data-text={text} />}
    </span>
  );
}
