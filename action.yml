name: darn
description: Offer a proven patch for a failing command, or judge whether a pull request has earned its green.
branding: { icon: scissors, color: blue }

inputs:
  command:
    description: The shell line that should pass.
    required: true
  mode:
    description: fix offers a patch. verify judges the change.
    default: fix
  pull-request:
    description: 'With true, a proven patch also becomes a pull request. It needs "contents: write" and "pull-requests: write".'
    default: "false"
  comment:
    description: 'On a pull request, suggest the patch and keep one comment up to date. It needs "pull-requests: write".'
    default: "true"
  token:
    description: The token for the comment and the pull request. The command never gets it.
    default: ${{ github.token }}
  min-confidence:
    description: A patch below this grade is only shown. One of guess, likely and certain.
    default: likely
  since:
    description: The revision at which the change began. For verify, by default the base of the pull request.
    default: ""
  log:
    description: For fix, a file with what the command has just printed. darn then first runs only the part that failed.
    default: ""
  working-directory:
    description: The folder in which the command runs.
    default: .
  artifact-name:
    description: The name of the artifact and of the comment. In a matrix, give each job its own.
    default: darn-${{ github.job }}

outputs:
  status:
    description: One of passed, proven, review, failed, refused and error.
    value: ${{ steps.run.outputs.status }}
  folder:
    description: The folder with result.json, summary.md and, if the status is proven, darn.patch.
    value: ${{ steps.run.outputs.folder }}
  pull-request:
    description: The address of the pull request, if there is one.
    value: ${{ steps.offer.outputs.pull-request }}

# Inputs and events reach the scripts only as variables.
runs:
  using: composite
  steps:
    - name: Get darn, unless it is on PATH
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ github.action_ref }}
      run: command -v darn >/dev/null || "$GITHUB_ACTION_PATH/tools/install-action.sh"

    # Only GitHub's own machines are changed, since they end with the job. If this fails, darn works in a copy and says so.
    - name: Let darn mount its views
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        install=(sudo -n apt-get install -y -qq --no-install-recommends bubblewrap)
        command -v bwrap >/dev/null || "${install[@]}" || { sudo -n apt-get update -qq && "${install[@]}"; } || true
        if [[ $(darn doctor) == *AppArmor* ]]; then darn doctor --apparmor | sudo -n apparmor_parser --replace || true; fi

    - name: Run darn
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        MODE: ${{ inputs.mode }}
        CONFIDENCE: ${{ inputs.min-confidence }}
        SINCE: ${{ inputs.since }}
        LOG: ${{ inputs.log }}
      run: |
        case $MODE in
          fix) flags=(--dry-run "--min-confidence=$CONFIDENCE" ${LOG:+"--log=$LOG"}) ;;
          verify)
            # A pull request is checked out as a merge, whose first parent is its base.
            if [ -z "$SINCE" ] && ! git rev-parse --quiet --verify 'HEAD^2' >/dev/null; then
              echo "::error::To verify a pull request, check it out with fetch-depth: 2. Otherwise give since."
              exit 1
            fi
            flags=() SINCE=${SINCE:-HEAD^1}
            ;;
          *) echo "::error::The mode must be fix or verify." && exit 1 ;;
        esac
        # As in a step, the first line that fails ends the command.
        COMMAND=${COMMAND%$'\n'}
        [[ $COMMAND != *$'\n'* ]] || COMMAND=$'set -e\n'$COMMAND
        folder=$(mktemp -d "$RUNNER_TEMP/darn.XXXXXX")
        echo "folder=$folder" >>"$GITHUB_OUTPUT"
        # The report has any error, in a form that the runner cannot take for a command.
        darn "$MODE" --json "${flags[@]}" ${SINCE:+"--since=$SINCE"} -- "$COMMAND" >"$folder/result.json" 2>"$folder/log.txt" || true
        darn ci report "$folder/result.json"

    - name: Keep the patch
      if: inputs.mode == 'fix' && steps.run.outputs.status != 'passed'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.run.outputs.folder }}
        overwrite: true

    - name: Comment on the pull request
      if: inputs.comment == 'true' && github.event_name == 'pull_request'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        FOLDER: ${{ steps.run.outputs.folder }}
        NAME: ${{ github.workflow }} ${{ inputs.artifact-name }} ${{ inputs.mode }}
      run: darn ci comment --name "$NAME" "$FOLDER/result.json" || echo "::warning::darn could not comment."

    - name: Open a pull request
      id: offer
      if: inputs.pull-request == 'true' && steps.run.outputs.status == 'proven'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        FOLDER: ${{ steps.run.outputs.folder }}
      run: |
        # The empty header takes the place of one that the checkout has left.
        key="http.$GITHUB_SERVER_URL/.extraheader"
        login=$(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 | tr -d '\n')
        GIT_CONFIG_COUNT=3 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1='' \
          GIT_CONFIG_KEY_2=$key GIT_CONFIG_VALUE_2="Authorization: Basic $login" darn ci offer "$FOLDER/result.json"

    - name: Keep a red build red
      if: steps.run.outputs.status != 'passed'
      shell: bash
      run: exit 1
