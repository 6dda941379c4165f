# shellcheck shell=bash
# Puts a bundle's programs and libraries within reach.
bundle=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH=$bundle/bin:$PATH
export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$bundle/lib
export PYTHONPATH=$bundle/python${PYTHONPATH:+:$PYTHONPATH}
export BATON_ASSETS=$bundle/assets # For the tests.
export VK_LAYER_PATH=${VK_LAYER_PATH:-$bundle/layers}

# Containers often mount the driver where the loaders do not look.
mounted=/usr/local/nvidia/share
if [[ -f $mounted/vulkan/icd.d/nvidia_icd.json ]]; then
    export VK_DRIVER_FILES=${VK_DRIVER_FILES:-$mounted/vulkan/icd.d/nvidia_icd.json}
    export __EGL_VENDOR_LIBRARY_DIRS=${__EGL_VENDOR_LIBRARY_DIRS:-$mounted/glvnd/egl_vendor.d}
fi
export __GLX_VENDOR_LIBRARY_NAME=${__GLX_VENDOR_LIBRARY_NAME:-nvidia}
