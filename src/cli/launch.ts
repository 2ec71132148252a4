#!/usr/bin/env node
import { enableCompileCache } from '../operations/compile-cache';

// The cache serves only what is loaded after it.
enableCompileCache();
void import('./main');
