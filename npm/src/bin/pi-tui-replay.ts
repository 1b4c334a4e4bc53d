#!/usr/bin/env node
import { launch } from "../launch.ts";

await launch("pi-tui-replay", 1);
