#!/usr/bin/env node
const built = require("./built.cjs");

require(built("agent/agent.cjs")).run("subagent");
