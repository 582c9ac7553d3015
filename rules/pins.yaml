# How a repository pins hostwright. `when` is tested only if one of the `manifests` has that word.
# templates/shared/pinned.sh knows where each package manager puts the binary.
- manifests: package.json
  when: {dependency: {ecosystem: npm, name: hostwright}}
- manifests: "{pyproject.toml,Pipfile,*requirements*.{txt,in}}"
  when: {dependency: {ecosystem: pypi, name: hostwright}}
