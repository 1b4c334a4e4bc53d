import { test } from "node:test";
import { register } from "./failing.ts";

register(test);
