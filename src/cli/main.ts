#!/usr/bin/env node
import { PARENT_PID_VARIABLE } from "./run/protocol.js";

if (process.env[PARENT_PID_VARIABLE]) (await import("./run/child-main.js")).runChildProcess();
else (await import("./command.js")).runCommand(process.argv);
