import { test } from "vitest";
import { register } from "./failing.ts";

register(test);
