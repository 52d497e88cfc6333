# shellcheck shell=bash
# Which CUDA versions suit this machine's driver and GPUs. Versions are numbers: 12.4 is 1204.

# Sets CUDA_OLDEST and CUDA_NEWEST, the range that the GPUs allow, and DRIVER_CUDA, the newest
# version that the driver knows. With no usable GPU, anything the simulator supports will do.
read_gpu_limits() {
    CUDA_OLDEST=1200 CUDA_NEWEST=1399 DRIVER_CUDA=1399
    local report driver capability oldest=$CUDA_OLDEST newest=$CUDA_NEWEST
    report=$(nvidia-smi 2>/dev/null) || return 0
    [[ $report =~ CUDA\ (UMD\ )?Version:\ *([0-9.]+) ]] || return 0
    driver=$(version_number "${BASH_REMATCH[2]}")

    while read -r capability; do
        capability=$(version_number "$capability") || continue
        ((capability >= 500)) || newest=0                      # CUDA 12 starts at Maxwell,
        ((capability >= 705 || newest < 1299)) || newest=1299  # CUDA 13 at Turing,
        ((capability < 1000)) || oldest=1208                   # and Blackwell at CUDA 12.8.
    done < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null)

    if ((newest < oldest || driver < oldest)); then
        say "The GPU or its driver is too old for CUDA 12, so only the simulator will work."
        return 0
    fi
    # A driver runs machine code from any toolkit of its own major version.
    local end_of_major=$((driver - driver % 100 + 99))
    CUDA_OLDEST=$oldest
    CUDA_NEWEST=$((newest < end_of_major ? newest : end_of_major))
    DRIVER_CUDA=$driver
}

# HALOLAB_CUDA overrides the GPUs' limits.
limit_to_requested_cuda() {
    [[ $HALOLAB_CUDA =~ ^1[23](\.[0-9])?$ ]] ||
        die "HALOLAB_CUDA is '$HALOLAB_CUDA', but must be 12, 13 or a version such as 12.4."
    local oldest=$((${HALOLAB_CUDA%%.*} * 100))
    local newest=$((oldest + 99))
    if ((oldest > CUDA_NEWEST)); then
        say "CUDA $HALOLAB_CUDA does not suit the driver or the GPU: only the simulator will work."
        DRIVER_CUDA=$newest
    fi
    if [[ $HALOLAB_CUDA == *.* ]]; then
        newest=$(version_number "$HALOLAB_CUDA")
        DRIVER_CUDA=$newest
    fi
    CUDA_OLDEST=$oldest CUDA_NEWEST=$newest
}

# cuda_suits VERSION
cuda_suits() {
    local version
    version=$(version_number "$1") && ((CUDA_OLDEST <= version && version <= CUDA_NEWEST))
}

# Prints the version to install: "13" for the latest 13.x, or "12.4" for 12.4 at most. It stays
# within the driver's own version, because a driver cannot compile a newer toolkit's PTX.
cuda_to_install() {
    local version=$((DRIVER_CUDA < CUDA_NEWEST ? DRIVER_CUDA : CUDA_NEWEST))
    if ((version % 100 == 99)); then
        echo $((version / 100))
    else
        version_text "$version"
    fi
}
