import {
  AppWindow,
  Bell,
  BellOff,
  Blocks,
  BookMarked,
  Database,
  FilePen,
  FilePlus,
  FileText,
  FolderSearch,
  Globe,
  History,
  Hourglass,
  IceCreamBowl,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  MousePointer2,
  Search,
  Send,
  Sprout,
  SquareTerminal,
  Target,
  Trash2,
  Workflow,
  Wrench,
} from "lucide-react";

interface ToolWords {
  icon: LucideIcon;
  /** What it is asked to do, is doing, and did. */
  verbs: [string, string, string];
  /** The input field that names what it works on; null if the verb says it all. */
  target?: string | null;
}

const TOOLS = new Map<string, ToolWords>([
  ["read", { icon: FileText, verbs: ["Read", "Reading", "Read"], target: "path" }],
  ["write", { icon: FilePlus, verbs: ["Write", "Writing", "Wrote"], target: "path" }],
  ["edit", { icon: FilePen, verbs: ["Edit", "Editing", "Edited"], target: "path" }],
  ["grep", { icon: Search, verbs: ["Search for", "Searching for", "Searched for"], target: "pattern" }],
  ["find", { icon: FolderSearch, verbs: ["Look for", "Looking for", "Looked for"], target: "glob" }],
  ["bash", { icon: SquareTerminal, verbs: ["Run", "Running", "Ran"], target: "command" }],
  ["bash_jobs", { icon: SquareTerminal, verbs: ["Manage jobs", "Managing jobs", "Managed jobs"], target: "end" }],
  ["web_fetch", { icon: Globe, verbs: ["Fetch", "Fetching", "Fetched"], target: "url" }],
  ["load_tools", { icon: Blocks, verbs: ["Load tools of", "Loading tools of", "Loaded tools of"], target: "group" }],
  [
    "read_screen",
    { icon: AppWindow, verbs: ["Read the screen", "Reading the screen", "Read the screen"], target: "section" },
  ],
  ["read_state", { icon: AppWindow, verbs: ["Read values", "Reading values", "Read values"], target: "names" }],
  ["act", { icon: MousePointer2, verbs: ["Use the window", "Using the window", "Used the window"], target: null }],
  ["navigate", { icon: AppWindow, verbs: ["Open", "Opening", "Opened"], target: "page" }],
  ["go_back", { icon: AppWindow, verbs: ["Go back", "Going back", "Went back"], target: null }],
  ["highlight", { icon: MousePointer2, verbs: ["Point at", "Pointing at", "Pointed at"], target: "target" }],
  ["env_load", { icon: Database, verbs: ["Load", "Loading", "Loaded"], target: "path" }],
  ["env_digest", { icon: Database, verbs: ["List slots", "Listing slots", "Listed slots"], target: null }],
  ["env_stat", { icon: Database, verbs: ["Measure", "Measuring", "Measured"], target: "slot" }],
  ["env_peek", { icon: FileText, verbs: ["Peek at", "Peeking at", "Peeked at"], target: "slot" }],
  ["env_grep", { icon: Search, verbs: ["Search for", "Searching for", "Searched for"], target: "pattern" }],
  ["env_chunk", { icon: Database, verbs: ["Divide", "Dividing", "Divided"], target: "slot" }],
  ["env_read", { icon: FileText, verbs: ["Read from", "Reading from", "Read from"], target: "slot" }],
  ["run_program", { icon: Workflow, verbs: ["Run a program", "Running a program", "Ran a program"], target: null }],
  ["recall", { icon: History, verbs: ["Recall", "Recalling", "Recalled"], target: "query" }],
  ["goal", { icon: Target, verbs: ["Set the goal", "Setting the goal", "Set the goal"], target: "text" }],
  [
    "todo",
    { icon: ListChecks, verbs: ["Update the to-dos", "Updating the to-dos", "Updated the to-dos"], target: null },
  ],
  ["remember", { icon: BookMarked, verbs: ["Note", "Noting", "Noted"], target: "text" }],
  ["ask_user", { icon: MessageCircleQuestion, verbs: ["Ask", "Asking", "Asked"], target: "question" }],
  ["ask_form", { icon: MessageCircleQuestion, verbs: ["Ask for", "Asking for", "Asked for"], target: "title" }],
  ["refine", { icon: Sprout, verbs: ["Propose", "Proposing", "Proposed"], target: "summary" }],
  ["propose_plan", { icon: ListChecks, verbs: ["Propose a plan", "Writing a plan", "Proposed a plan"], target: null }],
  ["scoop_scoop", { icon: IceCreamBowl, verbs: ["Start scoop", "Starting scoop", "Started scoop"], target: "name" }],
  ["feed_scoop", { icon: Send, verbs: ["Give work to", "Giving work to", "Gave work to"], target: "scoop_name" }],
  ["drop_scoop", { icon: Trash2, verbs: ["Drop scoop", "Dropping scoop", "Dropped scoop"], target: "scoop_name" }],
  ["list_scoops", { icon: IceCreamBowl, verbs: ["List scoops", "Listing scoops", "Listed scoops"], target: null }],
  ["scoop_mute", { icon: BellOff, verbs: ["Mute", "Muting", "Muted"], target: "scoop_names" }],
  ["scoop_unmute", { icon: Bell, verbs: ["Unmute", "Unmuting", "Unmuted"], target: "scoop_names" }],
  ["scoop_wait", { icon: Hourglass, verbs: ["Wait for", "Waiting for", "Began waiting for"], target: "scoop_names" }],
]);
const ANY_TOOL: ToolWords = { icon: Wrench, verbs: ["Call", "Calling", "Called"] };

export const wordsFor = (tool: string) => TOOLS.get(tool) ?? ANY_TOOL;
