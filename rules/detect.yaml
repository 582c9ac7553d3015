# Both lists are .gitignore patterns. A project overrides them with `detect.ignore`.

# Never walked: large, and not the project's own code, even where it is committed.
skip:
  - .git/
  - .hg/
  - .svn/
  - .jj/
  # What a killed sync left staged
  - .hostwright-*.tmp/
  # Installed or vendored dependencies
  - node_modules/
  - bower_components/
  - .yarn/
  - .pnpm-store/
  - .venv/
  - venv/
  - site-packages/
  - Pods/
  - Carthage/
  - vendor/
  - vendored/
  - _vendor/
  - third_party/
  - third-party/
  - thirdparty/
  - 3rdparty/
  # Build output and caches
  - target/
  - dist/
  - _build/
  - .build/
  - __pycache__/
  - _deps/
  - cmake-build-*/
  - DerivedData/
  - .cache/
  - .dart_tool/
  - .gradle/
  - .next/
  - .nuxt/
  - .svelte-kit/
  - .terraform/
  - .terragrunt-cache/
  - .tox/
  - .turbo/

# Walked, so a condition can name a file in them, but a manifest there says nothing about the project.
not_members:
  - ".*/"
  # Examples
  - "[Ee]xample/"
  - "[Ee]xamples/"
  - "[Ss]ample/"
  - "[Ss]amples/"
  - "[Dd]emo/"
  - "[Dd]emos/"
  - _examples/
  - example[-_]*/
  - "*[-_]example/"
  - "*[-_]examples/"
  - "*Example/"
  - "*Examples/"
  - sample[-_]*/
  - "*[-_]sample/"
  - "*[-_]samples/"
  - playground/
  - playgrounds/
  - "*-playground/"
  - sandboxes/
  - /tutorials/
  - /cookbook/
  # Templates for other projects
  - "[Tt]emplate/"
  - "[Tt]emplates/"
  - template-*/
  - "*[-_]templates/"
  - /stubs/
  - starters/
  - boilerplate/
  - boilerplates/
  - "*cookiecutter.*/"
  - __brick__/
  - /bricks/
  - archetype-resources/
  # Tests and their data
  - "[Tt]est/"
  - "[Tt]ests/"
  - spec/
  - e2e/
  - e2e[-_]*/
  - "*[-_]e2e/"
  - "*[-_]tests/"
  - /testing/
  - integration[-_]test/
  - "**/src/it/"
  - "**/src/*Test/"
  - gemfiles/
  - __tests__/
  - __mocks__/
  - fixture/
  - "*[Ff]ixtures/"
  - "__*fixtures__/"
  - testdata/
  - test[-_]data/
  - test[-_]apps/
  - test[-_]projects/
  - bench/
  - benches/
  - benchmark/
  - benchmarks/
  - "*[-_]benchmarks/"
  - fuzz/
  - fuzzing/
  # Other people's code
  - /deps/
  - /extern/
  - /external/
  - cargokit/
  # Build and release logic, whose language need not be the project's
  - buildSrc/
  - build-logic/
  - build-conventions/
  - /gradle/
  - fastlane/
  # Part of the manifest of the folder above
  - requirements/
  # Documentation and helper scripts. Deeper down, these are ordinary names for a member.
  - /doc/
  - /docs/
  - /scripts/
  - /hack/
  # In JVM sources a folder is a package name, such as com/example/demo.
  - "!**/src/main/java/**"
  - "!**/src/main/kotlin/**"
  - "!**/src/*Main/java/**"
  - "!**/src/*Main/kotlin/**"
