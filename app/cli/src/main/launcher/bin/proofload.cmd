@echo off
rem Starts Proofload. Its JVM's options come from dev.proofload.jvm.JvmCommand.
setlocal DisableDelayedExpansion
set "pl_java=java"
if defined JAVA_HOME set "pl_java=%JAVA_HOME%\bin\java"
if defined PROOFLOAD_JAVA_HOME set "pl_java=%PROOFLOAD_JAVA_HOME%\bin\java"
set "pl_words="
for /f "usebackq delims=" %%w in (`""%pl_java%" -Xlog:disable -cp "%~dp0..\lib\proofload.jar" dev.proofload.cli.launch.Launch %1"`) do call :add "%%w"
if not defined pl_words goto no_java
%pl_words% %*
exit /b %errorlevel%

:add
set pl_words=%pl_words% %1
exit /b

:no_java
rem If there is a Java, it has said why the command cannot start.
"%pl_java%" -version >nul 2>&1 && exit /b 3
echo proofload: no JDK 21 or later found: install one, and point PROOFLOAD_JAVA_HOME or JAVA_HOME at it. 1>&2
exit /b 2
