import { board } from "./board";
import { chart } from "./chart";
import { html } from "./html";
import { json } from "./json";
import { keyValues } from "./key-values";
import { table } from "./table";
import { tabsOf } from "./tabs";
import { text } from "./text";

const plain = [table, chart, json, keyValues, board, html, text];

export const widgets = [...plain, tabsOf(plain)];
