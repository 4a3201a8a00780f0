#!/usr/bin/env node
// The `gatehouse` command.
void import("./program.js");
