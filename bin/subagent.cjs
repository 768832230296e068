#!/usr/bin/env node
require("./load.cjs")("agent").then(({ run }) => run("subagent"));
