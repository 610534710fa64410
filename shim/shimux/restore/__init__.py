"""Sessions that come back after a reboot.

Each keeper has one record on disk (`records`, in the directory that `places` names), which its server keeps up to date
(`recorder`, from `snapshot`) and removes when the sessions end on purpose. A socket has one keeper at a time, so any
other record of that socket holds lost sessions (`lost`), which `rebuild` makes again.
"""
