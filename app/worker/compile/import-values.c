/* Imports types, constants and the instructions that only compute. */
#include "compile/importer.h"

#include <string.h>

static Rep scalar_rep(Importer *importer, LLVMTypeRef type)
{
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
    return kind == LLVMFloatTypeKind ? REP_F32 : REP_F64;
  if (kind == LLVMPointerTypeKind)
    return REP_I64;
  for (Rep rep = REP_I1; rep <= REP_I64; rep++)
    if (bits == (rep == REP_I1 ? 1 : 8 * rep_size(rep)))
      return rep;
  char *name = LLVMPrintTypeToString(type);
  importer_refuse(importer, "values of the type %s are not supported.", name);
  LLVMDisposeMessage(name);
  return REP_I32;
}

static void add_scalars(Importer *importer, Scalars *shape, LLVMTypeRef type, uint64_t offset)
{
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      add_scalars(importer, shape, LLVMStructGetTypeAtIndex(type, i),
                  offset + LLVMOffsetOfElement(importer->layout, type, i));
  } else if (kind == LLVMArrayTypeKind) {
    LLVMTypeRef element = LLVMGetElementType(type);
    for (uint64_t i = 0; i < MIN(LLVMGetArrayLength2(type), MAX_SCALARS + 1); i++)
      if (i == 0 || shape->count <= MAX_SCALARS)
        add_scalars(importer, shape, element,
                    offset + (i * LLVMABISizeOfType(importer->layout, element)));
  } else if (kind != LLVMVoidTypeKind) {
    if (shape->count < MAX_SCALARS) {
      shape->reps[shape->count] = scalar_rep(importer, type);
      shape->offsets[shape->count] = offset;
    }
    shape->count++;
  }
}

Scalars import_scalars(Importer *importer, LLVMTypeRef type)
{
  Scalars shape = {0};
  add_scalars(importer, &shape, type, 0);
  return shape;
}

Scalars import_value_scalars(Importer *importer, LLVMTypeRef type)
{
  Scalars shape = import_scalars(importer, type);
  if (shape.count > MAX_SCALARS) {
    importer_refuse(importer, "a struct that is passed as a value may hold %d numbers.",
                    MAX_SCALARS);
    shape.count = MAX_SCALARS;
  }
  return shape;
}

static Value import_constant(Importer *importer, LLVMValueRef constant)
{
  unsigned function = 0;
  if (LLVMIsAGlobalVariable(constant))
    return value_of(import_global(importer, constant));
  if (g_ptr_array_find(importer->functions, constant, &function))
    return value_of(importer_constant(importer, REP_I64, function + 1));
  if (LLVMIsAConstantExpr(constant))
    return import_operation(importer, constant, LLVMGetConstOpcode(constant));
  if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
    Rep rep = scalar_rep(importer, LLVMTypeOf(constant));
    LLVMBool lossy = false;
    if (importer->kernel->refusal)
      return value_of(0);
    uint64_t bits =
        LLVMIsAConstantInt(constant)
            ? LLVMConstIntGetZExtValue(constant)
            : value_from_double(rep_type(rep), LLVMConstRealGetDouble(constant, &lossy));
    return value_of(importer_constant(importer, rep, bits));
  }

  Scalars shape = import_value_scalars(importer, LLVMTypeOf(constant));
  Value value = {0};
  if (LLVMIsNull(constant) || LLVMIsUndef(constant)) {
    for (; value.count < shape.count; value.count++)
      value.scalars[value.count] = importer_constant(importer, shape.reps[value.count], 0);
    return value;
  }
  if (LLVMIsAGlobalValue(constant))
    importer_refuse(importer, "%s is not defined in this file.", llvm_name(constant));
  for (unsigned i = 0; !importer->kernel->refusal && LLVMGetAggregateElement(constant, i); i++) {
    Value part = import_constant(importer, LLVMGetAggregateElement(constant, i));
    memcpy(&value.scalars[value.count], part.scalars, part.count * sizeof(Site));
    value.count += part.count;
  }
  return value;
}

Value import_value(Importer *importer, LLVMValueRef value)
{
  if (LLVMIsAConstant(value))
    return import_constant(importer, value);
  const Value *known = g_hash_table_lookup(importer->inlining->values, value);
  if (!known)
    importer_refuse(importer, "this jump into the middle of an expression is not supported.");
  return known ? *known : value_of(0);
}

Site import_operand(Importer *importer, LLVMValueRef user, unsigned index)
{
  return import_value(importer, LLVMGetOperand(user, index)).scalars[0];
}

void import_define(Importer *importer, LLVMValueRef name, const Value *value)
{
  g_hash_table_insert(importer->inlining->values, name, g_memdup2(value, sizeof *value));
}

static Site import_element_address(Importer *importer, LLVMValueRef gep)
{
  Site address = import_operand(importer, gep, 0);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  int count = LLVMGetNumOperands(gep);
  for (int i = 1; i < count; i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    Op op = {.code = OP_INDEX, .rep = REP_I64, .a = address};
    if (i == 1 && count > 2 && LLVMIsAConstantInt(index) && LLVMIsNull(index))
      continue;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = LLVMConstIntGetZExtValue(index);
      op.code = OP_FIELD;
      op.number = LLVMOffsetOfElement(importer->layout, type, field);
      type = LLVMStructGetTypeAtIndex(type, field);
    } else {
      if (i > 1 && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        op.which = MIN(LLVMGetArrayLength2(type), UINT32_MAX);
      type = i > 1 ? LLVMGetElementType(type) : type;
      op.b = importer_resize(importer, import_operand(importer, gep, i), REP_I64, true);
      op.number = LLVMABISizeOfType(importer->layout, type);
    }
    address = importer_add(importer, op);
  }
  return address;
}

/* Where the member that an extractvalue or insertvalue names starts among the scalars. */
static unsigned first_scalar_of_member(Importer *importer, LLVMValueRef instruction)
{
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  unsigned first = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
    LLVMTypeRef outer = type;
    for (unsigned i = 0; i <= LLVMGetIndices(instruction)[level]; i++) {
      first += i ? import_scalars(importer, type).count : 0;
      type = LLVMGetTypeKind(outer) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(outer, i)
                                                          : LLVMGetElementType(outer);
    }
  }
  return first;
}

static Value import_member(Importer *importer, LLVMValueRef instruction, bool inserts)
{
  Value whole = import_value(importer, LLVMGetOperand(instruction, 0));
  Value part = {.count = import_value_scalars(importer, LLVMTypeOf(instruction)).count};
  if (inserts)
    part = import_value(importer, LLVMGetOperand(instruction, 1));
  if (importer->kernel->refusal)
    return part;
  Site *place = &whole.scalars[first_scalar_of_member(importer, instruction)];
  memcpy(inserts ? place : part.scalars, inserts ? part.scalars : place, part.count * sizeof(Site));
  return inserts ? whole : part;
}

static Site import_negation(Importer *importer, LLVMValueRef instruction, Rep rep)
{
  return importer_add(
      importer, (Op){.code = OP_BINARY,
                     .rep = rep,
                     .which = LLVMFSub,
                     .a = importer_constant(importer, rep, value_from_double(rep_type(rep), -0.0)),
                     .b = import_operand(importer, instruction, 0)});
}

static Site import_scalar_operation(Importer *importer, LLVMValueRef operation, LLVMOpcode opcode)
{
  Op op = {.code = OP_BINARY, .rep = scalar_rep(importer, LLVMTypeOf(operation)), .which = opcode};
  switch (opcode) {
  case LLVMGetElementPtr:
    return import_element_address(importer, operation);
  case LLVMFNeg:
    return import_negation(importer, operation, op.rep);
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMFreeze:
    return importer_resize(importer, import_operand(importer, operation, 0), op.rep, false);
  case LLVMICmp:
    op.code = OP_COMPARE;
    op.which = LLVMGetICmpPredicate(operation);
    break;
  case LLVMFCmp:
    op.code = OP_COMPARE;
    op.which = LLVMGetFCmpPredicate(operation);
    break;
  case LLVMSelect:
    op.code = OP_SELECT;
    op.c = import_operand(importer, operation, 2);
    break;
  default:
    if ((opcode >= LLVMTrunc && opcode <= LLVMFPExt) || opcode == LLVMBitCast)
      return importer_cast(importer, opcode, import_operand(importer, operation, 0), op.rep);
    if (opcode < LLVMAdd || opcode > LLVMXor || opcode == LLVMFRem) {
      importer_refuse(importer, "this line needs an operation that is not supported.");
      return 0;
    }
  }
  op.a = import_operand(importer, operation, 0);
  op.b = import_operand(importer, operation, 1);
  return importer_add(importer, op);
}

Value import_operation(Importer *importer, LLVMValueRef operation, LLVMOpcode opcode)
{
  if (opcode == LLVMExtractValue || opcode == LLVMInsertValue)
    return import_member(importer, operation, opcode == LLVMInsertValue);
  return value_of(import_scalar_operation(importer, operation, opcode));
}
