@echo off
rem Starts sqlveil from the unpacked archive.
rem
rem   JAVA_HOME          the Java to use, 17 or newer; by default, java.exe on the PATH
rem   SQLVEIL_JAVA_OPTS  more JVM options, such as -Xmx2g
setlocal DisableDelayedExpansion

rem A bare java.exe would be looked for in the current folder first.
for %%j in (java.exe) do set "SQLVEIL_JAVA=%%~$PATH:j"
if defined JAVA_HOME set "SQLVEIL_JAVA=%JAVA_HOME%\bin\java.exe"
if not exist "%SQLVEIL_JAVA%" goto noJava

"%SQLVEIL_JAVA%" -XX:+UseSerialGC -XX:+DisplayVMOutputToStderr -Xmx768m %SQLVEIL_JAVA_OPTS% "-Dsqlveil.launcher=%~f0" -jar "%~dp0..\sqlveil.jar" %*
exit /b %ERRORLEVEL%

:noJava
echo sqlveil: java was not found; install Java 17 or newer, or correct JAVA_HOME 1>&2
exit /b 2
