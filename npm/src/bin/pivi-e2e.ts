#!/usr/bin/env node
import { launch } from "../launch.ts";

await launch("pivi-e2e", 2);
