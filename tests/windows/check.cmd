@echo off
rem Runs the doctor and the format matrix, and writes what they find to one file.
setlocal
set "report=%~dp0baton-check.txt"
echo Checking. Small windows will open and close, and it may take a few minutes.
ver > "%report%"
"%~dp0bin\baton.exe" doctor >> "%report%" 2>&1
"%~dp0bin\baton.exe" doctor --json >> "%report%" 2>&1
"%~dp0bin\baton-matrix.exe" >> "%report%" 2>&1
echo The matrix ended with status %errorlevel%. >> "%report%"
echo Please send "%report%" to Baton's authors.
pause
