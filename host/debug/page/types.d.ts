// What server_answers.cpp answers. debugger.hpp says what the fields mean, and an enumeration comes
// as the number that it has there.

type Language = "ml" | "l";
type Place = { file: string; line: number; column: number };
type Motion = "run" | "in" | "over" | "out" | "back" | "backRepeating";

interface Program {
  name: string;
  language: Language;
  shape: Shape;
  simulated: boolean;
  /** The variables of --show. */
  shown: string[];
}

interface Output {
  version: number;
  cut: boolean;
  pieces: { isError: boolean; text: string }[];
}

interface State {
  kind: number;
  serial: number;
  cause: number;
  process: string;
  place: Place;
  text: string;
  status: number;
  whyNotBack: string;
  backRepeats: string;
  steps: number;
  rule: string;
  ruleAt: Place;
  remaining: string;

  output: Output;
  breakpoints: Record<string, number[]>;
  stopsAtFailures: boolean;
  edits: number;
}

type SourceText = { name: string; text: string; lines: number[] };

interface Activity {
  kind: number;
  id: number;
  parent: number;
  label: string;
  place: Place;
  repeats: number;
  processes: number;
  here: number;
  doing: string;
}

type Marker = { place: Place; processes: number; activities: number[] };
type Activities = { tree: Activity[]; markers: Marker[] };
type Frame = { function: string; place: Place; calls: string };

interface ProcessView {
  name: string;
  where: string;
  doing: string;
  stack: Frame[];
  deeper: boolean;
  mailboxes: { name: string; unread: number; first: string[] }[];
}

interface Variable {
  id: number;
  name: string;
  type: string;
  text: string;
  parts: number;
  settable: boolean;
  shape: number[];
}

type Count = { place: Place; construct: string; times: number; elements: number };
type Load = { name: string; busySeconds: number; processes: number; runnable: number };
type Profile = { counts: Count[]; cells: Load[]; seconds: number };

/** A question with a serial is refused once the program has moved. */
type AtStop = { serial: number };
type Scope = AtStop & { process: string; frame: number };
type Subject = Scope & { expression: string };
type Sampling = Subject & { shape: number[]; fold: number; ranges?: object[] };

/** The details of each question, and its answer. */
interface Questions {
  program: [{}, Program];
  sources: [{}, SourceText[]];
  state: [{ outputVersion: number }, State];
  resume: [AtStop & { motion: Motion; process: string }, null];
  interrupt: [{}, null];
  restart: [{}, null];
  breakpoint: [{ file: string; line: number; on: boolean }, null];
  stopAtFailures: [{ stops: boolean }, null];
  activities: [AtStop, Activities];
  members: [AtStop & { activity: number }, string[]];
  process: [AtStop & { process: string }, ProcessView];
  variables: [Scope, Variable[]];
  globals: [AtStop, Variable[]];
  parts: [AtStop & { value: number; first: number }, Variable[]];
  set: [AtStop & { value: number; text: string }, null];
  elements: [Subject & { index: number[] }, Variable[]];
  profile: [AtStop, Profile];
}
