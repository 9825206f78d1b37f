// SPDX-License-Identifier: MIT
/* A Windows program that presents some frames through Direct3D 9Ex. It is built with MinGW. */
#define COBJMACROS
#include <d3d9.h>
#include <stdio.h>

#define FRAMES 100
#define SIZE 200

int main(void)
{
	D3DPRESENT_PARAMETERS parameters = { .Windowed = TRUE,
					     .SwapEffect = D3DSWAPEFFECT_DISCARD,
					     .PresentationInterval = D3DPRESENT_INTERVAL_ONE };
	HWND window = CreateWindowA("static", "a Direct3D window", WS_OVERLAPPEDWINDOW | WS_VISIBLE,
				    0, 0, SIZE, SIZE, NULL, NULL, NULL, NULL);
	IDirect3DDevice9Ex *device;
	IDirect3D9Ex *direct3d;
	MSG message;

	if (!window || FAILED(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d)) ||
	    FAILED(IDirect3D9Ex_CreateDeviceEx(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
					       D3DCREATE_SOFTWARE_VERTEXPROCESSING, &parameters,
					       NULL, &device))) {
		puts("there is no Direct3D 9Ex");
		return 1;
	}
	for (int frame = 0; frame < FRAMES; frame++) {
		while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
			DispatchMessageA(&message);
		IDirect3DDevice9Ex_Clear(device, 0, NULL, D3DCLEAR_TARGET, frame, 0, 0);
		if (FAILED(IDirect3DDevice9Ex_PresentEx(device, NULL, NULL, NULL, NULL, 0)))
			return 1;
		Sleep(30);
	}
	return 0;
}
