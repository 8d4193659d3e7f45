name: Z1 sweep
description: Finds the states that your web app gets wrong, with no test written and no data changed.
branding:
  icon: search
  color: purple
inputs:
  spawn:
    description: The command that starts the dev server. {port} stands for a free port.
    default: npm run dev
  working-directory:
    description: The app's folder.
    default: .
  setup:
    description: A scenario that signs in.
  baseline:
    description: The file of accepted findings.
  shard:
    description: I/N, for one share of a matrix.
  arguments:
    description: More arguments of z1 sweep, one on each line.
outputs:
  results:
    description: The folder that has report.html, junit.xml and findings.sarif.
    value: ${{ inputs.working-directory }}/z1-results
runs:
  using: composite
  steps:
    - name: Install Z1
      shell: bash
      run: pipx install "$GITHUB_ACTION_PATH"
    - name: Sweep
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env: # Not in the script itself, where an input could become a command.
        SWEEP_SPAWN: ${{ inputs.spawn }}
        SWEEP_SETUP: ${{ inputs.setup }}
        SWEEP_BASELINE: ${{ inputs.baseline }}
        SWEEP_SHARD: ${{ inputs.shard }}
        SWEEP_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        set -- --scope app --spawn "$SWEEP_SPAWN" --report z1-results/report.html \
          --junit z1-results/junit.xml --sarif z1-results/findings.sarif
        [ -z "$SWEEP_SETUP" ] || set -- "$@" --setup "$SWEEP_SETUP"
        [ -z "$SWEEP_BASELINE" ] || set -- "$@" --baseline "$SWEEP_BASELINE"
        [ -z "$SWEEP_SHARD" ] || set -- "$@" --shard "$SWEEP_SHARD"
        while IFS= read -r argument; do
          [ -z "$argument" ] || set -- "$@" "$argument"
        done <<<"$SWEEP_ARGUMENTS"
        z1 sweep "$@"
    - name: Keep the report
      if: always()
      uses: actions/upload-artifact@v6
      with:
        name: z1-results-${{ github.job }}-${{ strategy.job-index }}
        path: ${{ inputs.working-directory }}/z1-results
