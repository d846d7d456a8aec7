; Installs for one user, so it needs no administrator. build/package.sh defines
; VERSION, NUMBER, FILES, PICTURES and OUTPUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

Name Sidenote
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Sidenote"

VIProductVersion "${NUMBER}.0"
VIAddVersionKey ProductName Sidenote
VIAddVersionKey FileDescription "Sidenote Setup"
VIAddVersionKey FileVersion "${NUMBER}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sidenote"
!define MUI_ICON "${PICTURES}/icon.ico"
!define MUI_UNICON "${PICTURES}/icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}/side.bmp"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Sidenote.exe"

!include MUI2.nsh
!include WordFunc.nsh

!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Adds (+) or removes (-) the console program's directory. NSIS truncates long strings,
; so a PATH that cannot be read whole, or would not fit, is left as it is.
!macro EditPath sign
  ClearErrors
  ReadRegStr $0 HKCU Environment Path
  StrLen $1 "$0;$INSTDIR\bin;"
  IntOp $1 $1 + 2
  ${If} ${Errors}
  ${OrIf} $1 >= ${NSIS_MAX_STRLEN}
    DetailPrint "Your PATH was left as it is. The sidenote command is in $INSTDIR\bin."
  ${Else}
    ${WordAdd} $0 ";" "${sign}$INSTDIR\bin" $0
    WriteRegExpandStr HKCU Environment Path $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
  ${EndIf}
!macroend

Section
  ; Windows ignores letter case, so the window and the console program need separate directories.
  SetOutPath $INSTDIR
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Sidenote.lnk" "$INSTDIR\Sidenote.exe"
  !insertmacro EditPath +

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Sidenote
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\Sidenote.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; Deletes only the installed files, by name. The data directory, with the notes' history, stays.
Section Uninstall
  !insertmacro EditPath -
  Delete "$SMPROGRAMS\Sidenote.lnk"
  Delete "$INSTDIR\bin\sidenote.exe"
  Delete "$INSTDIR\Sidenote.exe"
  Delete "$INSTDIR\NOTICES.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR\bin"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
