#!/usr/bin/env node
const { pathToFileURL } = require("node:url");
const built = require("./built.cjs");

import(pathToFileURL(built("node/parlor.mjs")).href);
