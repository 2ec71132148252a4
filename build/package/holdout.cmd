@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Holdout.exe" "%~dp0..\resources\app.asar\dist\engine\cli.js" %*
exit /b %errorlevel%
