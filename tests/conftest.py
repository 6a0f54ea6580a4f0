# These need libraries at pinned versions. `tox -e peers` names the folder, which collects it.
collect_ignore = ["peers"]
