#!/usr/bin/env node
require(require("./built.cjs")("node/parlor.cjs"));
