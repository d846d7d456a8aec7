import {
  Book,
  Bookmark,
  Briefcase,
  Building2,
  Calendar,
  CircleCheck,
  FileCode,
  FileText,
  Film,
  Flag,
  FlaskConical,
  Folder,
  Heart,
  Image,
  Lightbulb,
  type LucideIcon,
  MapPin,
  Music,
  Paperclip,
  Rocket,
  Shapes,
  Star,
  Table2,
  Tag,
  Target,
  User,
  Users,
  Wrench,
} from "lucide-react";
import { create } from "zustand";
import type { Type } from "../bridge";
import { isImage, isNote, isTextFile, isViewFile } from "../lib/paths";

/** The vault's types, the most used first. */
export const useTypes = create<{ types: Type[] }>(() => ({ types: [] }));

// Keyed by the first word of a type's icon name, so that "calendar-blank" and "book-open" match.
const iconsByName = new Map<string, LucideIcon>(
  Object.entries({
    book: Book,
    books: Book,
    bookmark: Bookmark,
    briefcase: Briefcase,
    building: Building2,
    buildings: Building2,
    calendar: Calendar,
    check: CircleCheck,
    file: FileText,
    film: Film,
    flag: Flag,
    flask: FlaskConical,
    folder: Folder,
    heart: Heart,
    lightbulb: Lightbulb,
    map: MapPin,
    music: Music,
    rocket: Rocket,
    star: Star,
    tag: Tag,
    target: Target,
    user: User,
    users: Users,
    wrench: Wrench,
  }),
);

const colorsByName = new Map(
  Object.entries({
    red: "#dc5a4e",
    orange: "#d97a1e",
    yellow: "#b8900f",
    green: "#2a9d6a",
    teal: "#1f9aa5",
    blue: "#4a84e8",
    purple: "#9166e6",
    pink: "#d65a9f",
  }),
);

const findIcon = (name: string) => iconsByName.get(name.toLowerCase().split("-")[0] ?? "");

/** The icon called `name`, or else that name as text. */
export function NamedIcon({ name }: { name: string }) {
  const Icon = findIcon(name);
  return Icon ? <Icon aria-label={name} /> : name;
}

export function TypeIcon({ type }: { type: Type }) {
  const iconName = type.icon ?? "";
  const colorName = type.color ?? "";
  if (/^\p{Extended_Pictographic}/u.test(iconName)) return <span className="emoji">{iconName}</span>;
  const Icon = findIcon(iconName) ?? Shapes;
  const color = /^#[\da-f]{3,8}$/i.test(colorName) ? colorName : colorsByName.get(colorName.toLowerCase());
  return <Icon style={{ color }} />;
}

export const useType = (name?: string) =>
  useTypes(({ types }) => types.find((type) => type.name.toLowerCase() === name?.toLowerCase()));

export function FileIcon({ path, type: name }: { path: string; type?: string }) {
  const type = useType(name);
  if (type) return <TypeIcon type={type} />;
  if (isNote(path)) return <FileText />;
  if (isViewFile(path)) return <Table2 />;
  return isImage(path) ? <Image /> : isTextFile(path) ? <FileCode /> : <Paperclip />;
}
