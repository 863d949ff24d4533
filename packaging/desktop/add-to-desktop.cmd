@echo off
rem Has .red files open in this folder's CoreWin-py. With --remove, undoes that.
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" (
    reg delete "%classes%\CoreWin-py.Redcode" /f
    reg delete "%classes%\.red\OpenWithProgids" /v CoreWin-py.Redcode /f
    exit /b
)
reg add "%classes%\CoreWin-py.Redcode" /ve /d "Redcode warrior" /f
reg add "%classes%\CoreWin-py.Redcode\DefaultIcon" /ve /d "%~dp0corewin-window.exe" /f
reg add "%classes%\CoreWin-py.Redcode\shell\open\command" /ve /d "\"%~dp0corewin-window.exe\" \"%%1\"" /f
reg add "%classes%\.red\OpenWithProgids" /v CoreWin-py.Redcode /t REG_NONE /f
